"""Weightless neural networks: the WiSARD classifier, and the DRASiW tracker (De Gregorio et al., 2014).

The classifier needs no OpenCV and the tracker no scikit-learn, so each is imported from its own module. Their kernels
index with unsigned numbers where it counts, which spares Numba's check for a negative index.
"""
