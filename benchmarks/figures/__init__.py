"""The published figures: what is measured, the stored results, and the pages that are written from them."""

import patience_app.cli  # noqa: F401 - It sets up numpy as the real program has it.
