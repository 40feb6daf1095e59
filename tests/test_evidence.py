import json

import pytest
from support import loaded

SOUND = {
    "warnings": [{"id": "x", "message": "y", "added_later": 1}],
    "conditions": {"package.a": [{"when": "otherwise", "value": None}]},
    "resources": {"seconds": 1, "memory_limit": "unlimited"},
}


def test_sound_evidence_is_kept_as_it_is():
    assert loaded({}, evidence=SOUND).evidence == SOUND


@pytest.mark.parametrize(
    "unread",
    [
        {"warnings": [{"id": "x"}]},
        {"imported": "numpy"},
        {"dependencies": {"a": [1]}},
        {"exit_status": True},
        {"from_a_later_release": [1]},
    ],
)
def test_other_evidence_is_not_used_and_not_lost(unread):
    fingerprint = loaded({}, evidence={**unread, "pins": {"a": ["b"]}})
    assert fingerprint.evidence == {"pins": {"a": ["b"]}}
    assert json.loads(fingerprint.to_json())["evidence"] == {**unread, "pins": {"a": ["b"]}}
