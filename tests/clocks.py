"""A machine's clocks, which a test can move."""

from datetime import timedelta

from everkeep.state.clock import Reading, read_system_clocks


class Clocks:
    """Takes over a timekeeper's clocks. The arguments are those of `timedelta`."""

    def __init__(self, timekeeper):
        self._wall = self._uptime = self._boots = 0
        timekeeper.read_clocks = self
        timekeeper.now()

    def __call__(self):
        real = read_system_clocks()
        return Reading(real.wall + self._wall, real.uptime + self._uptime, real.boot + "+" * self._boots)

    def wait(self, **span):
        """Time really passes."""
        self.jump(**span)
        self._uptime += timedelta(**span).total_seconds()

    def jump(self, **span):
        """Only the date changes."""
        self._wall += timedelta(**span).total_seconds()

    def switch_off(self, **span):
        self.jump(**span)
        self._uptime = -read_system_clocks().uptime
        self._boots += 1
