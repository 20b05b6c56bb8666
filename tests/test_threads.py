"""Running a function over a stream in threads."""

import threading
import time
from itertools import count, islice

from convert.threads import bounded_map, map_in_threads


def test_threads_keep_the_order_and_read_only_a_little_ahead():
    def slow_first(number):
        time.sleep(0.05 if number == 0 else 0)
        return number

    endless = count()
    assert list(islice(map_in_threads(slow_first, endless, 2), 10)) == list(range(10))
    assert next(endless) < 100


def test_out_of_order_a_slow_item_holds_up_no_other():
    released = threading.Event()

    def slow_first(number):
        assert number or released.wait(30)
        return number

    results = bounded_map(slow_first, range(10), threads=2, window=4, in_order=False)
    others = list(islice(results, 9))
    released.set()
    assert (sorted(others), list(results)) == (list(range(1, 10)), [0])
