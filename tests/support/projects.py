"""One small project in four languages. `total` has a bug, so one test of each fails."""

PROJECTS = {
    "python": {
        "pytest.ini": "[pytest]\npythonpath = .\n",
        ".gitignore": "__pycache__/\n.pytest_cache/\n",
        "cart.py": """\
def total(prices):
    return sum(prices) + 1


def label(name):
    return name.upper()
""",
        "tests/test_cart.py": """\
import pytest

import cart
from cart import *


def test_total():
    assert total([2, 3]) == 5


@pytest.mark.parametrize("name, shown", [("a", "A"), ("b", "B")])
def test_label(name, shown):
    assert cart.label(name) == shown
""",
    },
    "javascript": {
        "package.json": '{"type": "module", "scripts": {"test": "node --test"}}\n',
        "cart.js": """\
export function total(prices) {
  return prices.reduce((a, b) => a + b) + 1;
}

export function label(name) {
  return name.toUpperCase();
}
""",
        "cart.test.js": """\
import assert from 'node:assert';
import test from 'node:test';
import * as cart from './cart.js';

const { total, label } = cart;

test('adds prices', () => {
  assert.equal(total([2, 3]), 5);
});

test('labels', () => {
  assert.equal(label('a'), 'A');
});
""",
    },
    "go": {
        "go.mod": "module cart\n\ngo 1.18\n",
        "cart.go": """\
package cart

func Total(prices []int) int {
	return prices[0] + prices[1] + 1
}

func Label(name string) string {
	return string(name[0] - 32)
}
""",
        "cart_test.go": """\
package cart

import "testing"

func TestTotal(t *testing.T) {
	if got := Total([]int{2, 3}); got != 5 {
		t.Errorf("total %d", got)
	}
}

func TestLabel(t *testing.T) {
	cases := []struct{ name, shown string }{
		{"a", "A"},
		{"b", "B"},
	}
	for _, c := range cases {
		if Label(c.name) != c.shown {
			t.Fatal(c.name)
		}
	}
}
""",
    },
    "rust": {
        "Cargo.toml": (
            '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n\n'
            "[lib]\ndoctest = false\n"
        ),
        ".gitignore": "target/\nCargo.lock\n",
        "src/lib.rs": """\
pub fn total(prices: &[i32]) -> i32 {
    prices.iter().sum::<i32>() + 1
}

pub fn label<'a>(name: &'a str) -> String {
    name.to_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_prices() {
        assert_eq!(total(&[2, 3]), 5);
    }

    #[test]
    fn labels() {
        assert_eq!(label("a"), "A");
    }
}
""",
    },
}


def edited(files, edits):
    """An edit is (path, old, new). No `old` writes the file, and no `new` deletes it."""
    files = dict(files)
    for path, old, new in edits:
        if old is not None:
            assert old in files[path], f"{old!r} is not in {path}"
            files[path] = files[path].replace(old, new, 1)
        elif new is not None:
            files[path] = new
        else:
            del files[path]
    return files
