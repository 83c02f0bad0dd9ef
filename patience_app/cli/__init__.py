"""The `patience` command."""

import os

# Our matrices are tiny, and OpenBLAS's extra threads would only spin. It must be set before numpy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Standard output belongs to `--trace`.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
