"""The order in which claims go to the workers."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from heapq import heappop, heappush
from queue import SimpleQueue

from numerics.terms.errors import InputError
from theory.claims.graph import Vertex, heights, schedule
from theory.running.pool import Ending, Job, Pool, Reported, available_cores

LONGEST_TIMEOUT = 86_400
_CLAIMS_A_WORKER = 20  # at least, for one that is started ahead of need


def run_in_order(
    claims: Sequence[Vertex],
    job: Callable[[str], Job[Reported] | None],
    finish: Callable[[str, Ending[Reported] | None], None],
    *,
    preload: str,
    timeout: float,
    jobs: int | None,
    lent: Pool | None = None,
    is_busy: bool = False,
) -> None:
    """Run each claim's job, if it has one, once the claims that it uses are finished.

    A pool that is `lent` stays open, and is left interrupted if the run does not reach its end.
    If the run `is_busy`, its workers start at once, while the first jobs are being made.
    """
    if not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT} seconds")
    if jobs is not None and jobs < 1:
        raise InputError("the number of jobs must be at least 1")
    order, height, jobs = schedule(claims), heights(claims), jobs or available_cores()
    # Long chains start first, or the run would end with one worker busy and the rest waiting.
    rank = {claim.id: (-height[claim.id], place) for place, claim in enumerate(claims)}
    ready: list[tuple[tuple[int, int], str]] = []
    jobless: deque[str] = deque()  # finished while the workers have something to do
    running: dict[Future[Ending[Reported]], str] = {}
    finished: SimpleQueue[Future[Ending[Reported]]] = SimpleQueue()
    pool, threads = lent or Pool(preload), ThreadPoolExecutor(jobs)
    try:
        if is_busy and lent is None:
            pool.keep_ready(min(jobs, len(claims) // _CLAIMS_A_WORKER))
        while order.is_active():
            for id in order.get_ready():
                heappush(ready, (rank[id], id))
            while ready and len(running) < 2 * jobs:
                _, id = heappop(ready)
                if (work := job(id)) is None:
                    jobless.append(id)
                else:
                    running[future := threads.submit(pool.run, work, timeout)] = id
                    future.add_done_callback(finished.put)
            if jobless and finished.empty():
                finish(id := jobless.popleft(), None)
            else:
                finish(id := running.pop(future := finished.get()), future.result())
            order.done(id)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        if lent is None:
            pool.kill()
        elif running:
            pool.interrupt()
        threads.shutdown()
        if lent is None:
            pool.close()
