"""The networks that look at pictures, and the runtimes that they run on."""
