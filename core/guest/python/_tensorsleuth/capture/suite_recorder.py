"""Captures in a test suite: what the tests probe and, on request, what they hand to assertions."""
from __future__ import annotations

import hashlib
import itertools
from typing import Iterator

from ..process import native, user_code
from ..wire import channel, events
from ..wire.events import Description
from . import plain_numbers, raw_bytes
from .plain_numbers import NUMBER_TYPES, Numbers
from .recorder import Recorder, Site
from .walk import Found, Walk

# core/engine/suite/owners.cpp knows such a capture by this word.
_ASSERTED = "asserted"
_DIGEST_BYTES = 16


def _values_in(name: str, value: object) -> Iterator[Found]:
    return itertools.chain(Walk(into_objects=False).find(name, value), plain_numbers.find(name, value))


class SuiteRecorder(Recorder):
    """A test may print or save garbage on purpose, and pytest prints the values of one that fails."""

    # Empty between tests.
    test = ""
    # A sum, so that the order of a test's assertions does not count.
    _sum_of_digests = 0

    def record(self, site: Site, value: object, is_from_tensors: bool = False) -> None:
        pass

    def record_numbers(self, site: Site, value: object) -> None:
        pass

    def record_as_number(self, site: Site, scalar: object) -> None:
        pass

    def record_unannounced(self, role: str, value: object) -> None:
        pass

    def record_asserted(self, side: str, value: object) -> bool:
        """Returns whether the value needs no further look."""
        if not self.test or not channel.in_run_process():
            return True
        name = self._qualified(f"{_ASSERTED} {side}")
        return self._record_all(Site(name, "probed", *user_code.current_line(), -1), _values_in(name, value))

    def digest_asserted(self, side: str, value: object) -> bool:
        """The same, but cheap enough for every test of a suite."""
        if not self.test or not channel.in_run_process():
            return True
        with self._lock:
            native.pause_heap()
            try:
                bits = raw_bytes.read(value) or (repr(value).encode() if type(value) in NUMBER_TYPES else
                                                 b"".join(map(self._bits_of, _values_in(side, value))))
                digest = hashlib.blake2b(bits, digest_size=_DIGEST_BYTES).digest()
                self._sum_of_digests += int.from_bytes(digest, "little")
                return bool(bits)
            except Exception as error:  # It must not become the test's error.
                events.omission(self._qualified(f"{_ASSERTED} {side}"), "probed", f"{type(error).__name__}: {error}")
                return True
            finally:
                native.resume_heap()

    def end_test(self) -> None:
        if self._sum_of_digests:
            digest = (self._sum_of_digests % 256 ** _DIGEST_BYTES).to_bytes(_DIGEST_BYTES, "little")
            events.capture(self._qualified(f"{_ASSERTED} values"), "probed", self._storing.describe_digest(digest))
        self.test, self._sum_of_digests = "", 0

    def _bits_of(self, found: Found) -> bytes:
        if type(found.value) is Numbers:
            return repr(plain_numbers.describe_exactly(found.value, self._hashing)).encode()
        return raw_bytes.read(found.value) or repr(self._hashing.describe(found.value)).encode()

    def _qualified(self, probe_name: str) -> str:
        return f"{self.test}::{probe_name}" if self.test else probe_name

    def _is_repeat(self, site: Site, found: Found, description: Description) -> bool:
        """A suite has no leftovers, and NumPy refuses to resize an array that we would hold a weak reference to."""
        return False
