"""Pins CUDA releases to NVIDIA's wheels, and unpacks them into a cache."""
