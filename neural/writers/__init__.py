"""The networks as writers of programs."""
