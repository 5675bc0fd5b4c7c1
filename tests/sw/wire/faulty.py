"""A UDP socket on a network that is at fault now and then."""

from collections import Counter, deque

FAULTS = ("dropped", "repeated", "reordered", "damaged")


class _Way:
    def __init__(self, rng, rate, faults, seen):
        self._rng, self._rate, self._faults, self._seen, self._held = rng, rate, faults, seen, []

    def __call__(self, datagram):
        """What arrives when that is sent."""
        fault = self._rng.choice(self._faults) if self._rng.random() < self._rate else None
        self._seen[fault] += 1
        late, self._held = self._held, [datagram] * (fault == "reordered")
        if fault == "damaged":
            bit = self._rng.randrange(8 * len(datagram))
            datagram = (int.from_bytes(datagram) ^ 1 << bit).to_bytes(len(datagram))
        return [datagram] * {"dropped": 0, "reordered": 0, "repeated": 2}.get(fault, 1) + late


class FaultySocket:
    """A share `rate` of the datagrams in each direction has one of the `faults`."""

    def __init__(self, socket, rng, rate=0.05, faults=FAULTS):
        self._socket, self._arrived, self.seen = socket, deque(), Counter()
        self._out, self._back = (_Way(rng, rate, faults, self.seen) for _ in range(2))

    def send(self, datagram):
        for each in self._out(datagram):
            self._socket.send(each)

    def recv(self, *arguments):
        while not self._arrived:
            self._arrived += self._back(self._socket.recv(*arguments))
        return self._arrived.popleft()

    def __getattr__(self, name):
        return getattr(self._socket, name)
