"""The entry point. It tunes the garbage collector before the rest is imported."""

import gc
import os
import sys

from ustht_tui.hook.main import is_hook, run_hook

_ALLOCATIONS_PER_COLLECTION = 50_000  # with the freeze below, this saves an eighth of `ustht add`


def main() -> int:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    if is_hook(sys.argv[1:]):
        status = run_hook(sys.argv[1:])
        if "atexit" not in sys.modules:  # nothing is left to do, and tidying up is a tenth of a light call
            os._exit(status)
    else:
        from ustht_tui.cli.main import run

        status = run(sys.argv[1:])
    gc.freeze()  # or leaving would start with a collection of everything
    return status


if __name__ == "__main__":
    raise SystemExit(main())
