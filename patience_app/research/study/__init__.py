"""Wizard-of-Oz studies, and teaching a profile from another room."""
