import argparse
import platform
from importlib import import_module

# A child's peak memory starts from its parent's, so the suites that load models here come last.
SUITES = (
    "interpreting",
    "starting",
    "growth",
    "documents",
    "serving",
    "verifying",
    "constraining",
    "quantizing",
    "decoding",
    "training",
)
ON_ANY_DEVICE = SUITES[-2:]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time nspdsl beside its peers. Needs the bench extra.")
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; default: all"
    )
    parser.add_argument("--rounds", type=int, default=5, help="how often each side is timed (default: 5)")
    parser.add_argument("--device", default="cpu", help="for decoding and training (default: cpu)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in SUITES]:
        parser.error(f"unknown suite {unknown[0]}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    print(f"Python {platform.python_version()}. Median (least to most) of {arguments.rounds} rounds.")
    for name in arguments.suites or SUITES:
        print(f"\n{name}", flush=True)
        device = [arguments.device] if name in ON_ANY_DEVICE else []
        import_module(f"{__package__}.{name}").measure(arguments.rounds, *device)


if __name__ == "__main__":
    main()
