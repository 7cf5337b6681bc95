"""Sets the clock of each Python process that has this folder on its path back by CLOCK_BEHIND_S seconds."""

import os
import sys
import time

# time_machine would import pytest for its plugin, which slows every start.
sys.modules["pytest"] = None
import time_machine  # noqa: E402

del sys.modules["pytest"]
time_machine.travel(time.time() - float(os.environ["CLOCK_BEHIND_S"])).start()
