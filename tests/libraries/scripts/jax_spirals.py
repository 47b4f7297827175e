"""Trains a perceptron on two spirals."""
import time

import jax
import jax.numpy as jnp
import numpy as np

key = jax.random.key(0)
turns = np.linspace(0.5, 6, 128)
arm = np.stack([turns * np.cos(turns), turns * np.sin(turns)], 1) / 3
x, y = jnp.array(np.concatenate([arm, -arm])), jnp.arange(256) // 128

sizes = [2, 32, 32, 2]
params = [{"w": jax.random.normal(each, (m, n)) / np.sqrt(m), "b": jnp.zeros(n)}
          for each, m, n in zip(jax.random.split(key, 3), sizes, sizes[1:])]


def predict(params, x):
    for layer in params[:-1]:
        x = jnp.tanh(x @ layer["w"] + layer["b"])
    return x @ params[-1]["w"] + params[-1]["b"]


def loss_of(params):
    return -jnp.take_along_axis(jax.nn.log_softmax(predict(params, x)), y[:, None], 1).mean()


@jax.jit
def update(params):
    loss, gradients = jax.value_and_grad(loss_of)(params)
    return jax.tree.map(lambda p, g: p - 0.2 * g, params, gradients), loss


start = time.time()
for step in range(101):
    params, loss = update(params)
    if step % 50 == 0:
        print(f"step {step}, loss {loss:.5f}, {time.time() - start:0.2f} sec")
print("last bias:", params[-1]["b"])
np.savez("params.npz", *jax.tree.leaves(params))
