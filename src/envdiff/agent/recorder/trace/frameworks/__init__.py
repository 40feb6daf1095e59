"""The frameworks whose models are traced. Each subclasses ``framework.Framework``."""

# The job's import, and the module here and its class that then start to trace.
FRAMEWORKS = {
    "torch": ("torch", "Torch"),
    "keras": ("keras", "Keras"),
    "flax.linen": ("flax", "Linen"),
    "flax.nnx": ("flax", "Nnx"),
}
