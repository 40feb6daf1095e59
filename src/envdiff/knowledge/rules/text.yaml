# Text clean-up, metrics and generated data.

- id: ftfy-6-heuristic
  when: {package.ftfy: ">=6.0"}
  strength: narrow
  effect: behaviour
  why: ftfy 5 and 6 decide by different heuristics which text to repair.
  next: Pin ftfy, and compare fix_text on the inputs that are not ASCII.
  source: https://github.com/rspeer/python-ftfy/blob/main/CHANGELOG.md

- id: nltk-3-6-3-meteor
  when: {package.nltk: ">=3.6.3"}
  calls: ["*meteor_score"]
  strength: narrow
  effect: behaviour
  why: NLTK before 3.6.3 has a large error in its METEOR score, so scores from either side do not compare.
  next: Score both sides with nltk 3.6.3 or later.
  source: https://github.com/nltk/nltk/blob/develop/ChangeLog

- id: nltk-3-6-6-tokenizers
  when: {package.nltk: ">=3.6.6,<3.8"}
  calls: [sent_tokenize, word_tokenize]
  strength: narrow
  effect: behaviour
  why: sent_tokenize, and so word_tokenize, splits some text differently in NLTK 3.6.6 to 3.7 than in other releases.
  next: Use nltk 3.8 or later on both sides.
  source: https://github.com/nltk/nltk/blob/develop/ChangeLog

- id: fuzzywuzzy-levenshtein
  when: {package.python-levenshtein: present}
  given: {package.fuzzywuzzy: present}
  strength: common
  effect: behaviour
  why: fuzzywuzzy scores with python-Levenshtein when it is installed and with difflib otherwise, and their ratios differ.
  next: Install python-Levenshtein on both sides.
  source: https://github.com/seatgeek/fuzzywuzzy/blob/master/fuzzywuzzy/fuzz.py
