from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from gridbreach.model.caching import cached_property


def test_each_instance_computes_its_value_once_and_waits_for_no_other():
    both_inside = Barrier(2, timeout=10)

    class Slow:
        @cached_property
        def value(self):
            return [both_inside.wait()]

    instances = [Slow(), Slow()]
    with ThreadPoolExecutor(2) as pool:
        values = list(pool.map(lambda instance: instance.value, instances))
    assert sorted(values) == [[0], [1]]
    assert all(instance.value is value for instance, value in zip(instances, values, strict=True))
