"""What the game costs, each figure beside a baseline from the same run."""

import patience_app.cli  # noqa: F401 - It sets up numpy as the real program has it.
