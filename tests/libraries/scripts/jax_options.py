"""Prices options by Monte Carlo, each on a random stream of its own."""
import jax
import jax.numpy as jnp
import pandas as pd

jax.config.update("jax_enable_x64", True)


class Option:
    def __init__(self, number, strike, volatility):
        self.number, self.strike, self.volatility = number, strike, volatility


@jax.jit
@jax.value_and_grad
def price(spot, strike, volatility, key):
    def advance(level, shock):
        level = level * jnp.exp(volatility * shock / jnp.sqrt(12) - volatility ** 2 / 24)
        return level, level

    _, paths = jax.lax.scan(advance, jnp.full(4000, spot), jax.random.normal(key, (12, 4000)))
    return jnp.maximum(paths.mean(0) - strike, 0).mean()


root = jax.random.PRNGKey(2)
rows = []
for option in [Option(1, 95.0, 0.2), Option(2, 100.0, 0.2), Option(3, 105.0, 0.35)]:
    value, delta = price(100.0, option.strike, option.volatility, jax.random.fold_in(root, option.number))
    rows.append({"strike": option.strike, "price": float(value), "delta": float(delta)})
print(pd.DataFrame(rows))
