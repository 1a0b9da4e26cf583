"""Loading models and running them: folders, adapters, packing and precision."""
