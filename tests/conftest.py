from hypothesis import HealthCheck, settings

# Every run draws the same examples, and a busy machine fails no test.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
