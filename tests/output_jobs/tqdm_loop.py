import random
import sys
import time

from tqdm import trange

random.seed(int(sys.argv[1]))
for epoch in trange(2, desc="epochs"):
    steps = trange(40, desc=f"epoch {epoch}", leave=False, mininterval=0.01)
    for _ in steps:
        time.sleep(random.SystemRandom().random() / 500)
        steps.set_postfix(loss=random.random())
