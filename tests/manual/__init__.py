"""Running the examples in the README and the docs, or checking those that need a camera, a robot or root."""
