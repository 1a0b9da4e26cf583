"""`nspdsl serve`: the tasks over HTTP, and a page for them. It needs the `serve` extra."""
