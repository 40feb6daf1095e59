import random
import sys

import pytest


@pytest.mark.parametrize("case", range(3))
def test_draw(case):
    print("drew", random.Random(int(sys.argv[1]) + case).random())


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-s", "-v", "--durations=3", "-p", "no:cacheprovider"]))
