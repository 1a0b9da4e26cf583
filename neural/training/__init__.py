"""The one training loop, and each task's use of it."""
