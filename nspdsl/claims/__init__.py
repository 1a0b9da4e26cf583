"""Checking claims, apart from the models: labels, programs, sentences, verdicts and scores."""
