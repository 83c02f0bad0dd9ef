"""Patience played by voice."""
