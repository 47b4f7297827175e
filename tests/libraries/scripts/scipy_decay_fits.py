"""Fits a damped oscillation to each of many noisy traces, on a pool of processes."""
import multiprocessing
import timeit

import numpy as np
from scipy import integrate, optimize, signal
from tqdm import tqdm

TIMES = np.linspace(0, 10, 200)


def model(t, amplitude, decay, frequency, phase):
    return amplitude * np.exp(-decay * t) * np.cos(frequency * t + phase)


def fit(damping):
    trace = integrate.solve_ivp(lambda t, y: [y[1], -damping * y[1] - 9 * y[0]], (0, 10), [1, 0], t_eval=TIMES).y[0]
    noisy = trace + np.random.default_rng(int(damping * 1000)).normal(0, 0.02, len(trace))
    smooth = signal.sosfiltfilt(signal.butter(3, 0.3, output="sos"), noisy)
    return optimize.curve_fit(model, TIMES, smooth, p0=[1, 0.2, 3, 0])[0]


if __name__ == "__main__":
    dampings = np.linspace(0.1, 1.2, 12)
    start = timeit.default_timer()
    with multiprocessing.Pool(3) as pool:
        fits = np.array(list(tqdm(pool.imap(fit, dampings), total=len(dampings))))
    print("took", timeit.default_timer() - start)
    print("decay over damping:", np.round(fits[:, 1] / dampings, 3))
    np.savetxt("fits.csv", np.column_stack([dampings, fits]), delimiter=",",
               header="damping,amplitude,decay,frequency,phase", comments="")
