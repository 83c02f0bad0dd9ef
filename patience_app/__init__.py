"""Klondike played by voice."""
