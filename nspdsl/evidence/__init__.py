"""What a model reads of a long text."""
