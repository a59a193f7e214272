"""Every GraphQL document that we send. All are queries; values travel as variables."""

import re
from collections.abc import Collection

OPTIONAL = {
    "queue": re.compile(r"(?i)merge_?queue"),
    "rules": re.compile(r"(?i)\brules\b|Parameters|RepositoryRule"),
    "event": re.compile(r"\bevent\b"),
}
"""What an older GitHub Enterprise Server lacks, and how its complaint is recognised. A line that
ends in `#name` is left out for such a server."""

_PAGE = "pageInfo { hasNextPage endCursor }"

# A fragment stands before those that it spreads.
_FRAGMENTS = {
    "Checks": """on Commit {
      oid committedDate
      checkSuites(first: 100) { ...Suites }
      statusCheckRollup { contexts(first: 100) { ...Contexts } }
    }""",
    "Suites": f"on CheckSuiteConnection {{ {_PAGE} nodes {{ status conclusion ...Suite }} }}",
    "Contexts": f"""on StatusCheckRollupContextConnection {{
      totalCount {_PAGE}
      nodes {{ __typename
        ... on CheckRun {{
          id databaseId name status conclusion startedAt completedAt detailsUrl title
          isRequired(pullRequestNumber: $number) #pull
          checkSuite {{ app {{ databaseId }} ...Suite }}
        }}
        ... on StatusContext {{
          context state createdAt targetUrl description
          isRequired(pullRequestNumber: $number) #pull
        }}
      }}
    }}""",
    "Suite": """on CheckSuite {
      id createdAt
      workflowRun {
        workflow { id name }
        event #event
      }
    }""",
    "Rules": f"""on RepositoryRuleConnection {{ {_PAGE} nodes {{ type parameters {{
      ... on RequiredStatusChecksParameters {{ requiredStatusChecks {{ context integrationId }} }}
    }} }} }}""",
    "Threads": f"""on PullRequestReviewThreadConnection {{
      totalCount {_PAGE} nodes {{ id isResolved comments(last: 1) {{ totalCount }} }}
    }}""",
    "Candidates": """on PullRequestConnection {
      nodes { url state headRefName headRefOid isCrossRepository headRepositoryOwner { login } }
    }""",
}

PULL = """
defaultBranchRef { name }
pullRequest(number: $number) {
  title state isDraft createdAt updatedAt mergedAt
  isCrossRepository headRepository { nameWithOwner } headRefName headRefOid baseRefName
  mergeable mergeStateStatus reviewDecision
  autoMergeRequest { enabledAt }
  mergeQueueEntry { state position } #queue
  baseRef {
    refUpdateRule { requiredStatusCheckContexts }
    rules(first: 100) { ...Rules } #rules
  }
  latestOpinionatedReviews(first: 100, writersOnly: true) {
    nodes { id state submittedAt author { login } commit { oid } }
  }
  reviews(last: 1, states: [APPROVED, CHANGES_REQUESTED, COMMENTED]) { totalCount nodes { id } }
  comments(last: 1) { nodes { id } }
  reviewThreads(first: 100) { ...Threads }
  timelineItems(last: 5, itemTypes: [
    ADDED_TO_MERGE_QUEUE_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT, #queue
    AUTO_MERGE_DISABLED_EVENT
  ]) {
    nodes { __typename
      ... on AddedToMergeQueueEvent { id createdAt } #queue
      ... on RemovedFromMergeQueueEvent { id createdAt reason beforeCommit { oid } } #queue
      ... on AutoMergeDisabledEvent { id createdAt reason }
    }
  }
  commits(last: 1) { nodes { commit { ...Checks } } }
  potentialMergeCommit { ...Checks }
  mergeCommit { ...Checks }
}
"""

_NAMED = """pullRequests(
  headRefName: $branch, first: 30, orderBy: {field: CREATED_AT, direction: DESC}
) { ...Candidates }"""
PULLS_OF_BRANCH = f"defaultBranchRef {{ name }} {_NAMED} parent {{ {_NAMED} }}\n"
TIP = "ref(qualifiedName: $ref) { target { ...Checks } }"
COMMIT = "object(oid: $oid) { ...Checks }"

CONTEXTS_PAGE = """object(oid: $oid) { ... on Commit {
  statusCheckRollup { contexts(first: 100, after: $after) { ...Contexts } }
} }"""
SUITES_PAGE = """object(oid: $oid) { ... on Commit {
  checkSuites(first: 100, after: $after) { ...Suites }
} }"""
RULES_PAGE = """pullRequest(number: $number) {
  baseRef { rules(first: 100, after: $after) { ...Rules } }
}"""
THREADS_PAGE = """pullRequest(number: $number) {
  reviewThreads(first: 100, after: $after) { ...Threads }
}"""

_COMMENT = "id url body createdAt viewerDidAuthor authorAssociation author { __typename login }"
_REVIEW = "state submittedAt authorCanPushToRepository"
_CONVERSATIONS = f"""{_PAGE} nodes {{ isResolved path line comments(last: 20) {{
  nodes {{ {_COMMENT} pullRequestReview {{ {_REVIEW} }} }}
}} }}"""
DISCUSSION = f"""pullRequest(number: $number) {{
  comments(last: 100) {{ nodes {{ {_COMMENT} isMinimized }} }}
  reviews(last: 100) {{ nodes {{ {_COMMENT} {_REVIEW} }} }}
  reviewThreads(first: 100) {{ {_CONVERSATIONS} }}
}}"""
DISCUSSION_PAGE = f"""pullRequest(number: $number) {{
  reviewThreads(first: 100, after: $after) {{ {_CONVERSATIONS} }}
}}"""

_TYPES = {"number": "Int!", "oid": "GitObjectID!"}


def page_ahead(index: int) -> str:
    """A later page of checks, to ask for along with the first. It takes `$afterINDEX`."""
    return f"\nahead{index}: {CONTEXTS_PAGE.replace('$after', f'$after{index}')}"


def document(selection: str, without: Collection[str]) -> tuple[str, list[str]]:
    """A query for `selection` of a repository, and the variables that it takes.

    GitHub refuses a document with a fragment or a variable that it does not use.
    """
    text = _trimmed(f"repository(owner: $owner, name: $name) {{ {selection} }} }}", without)
    for name, fragment in _FRAGMENTS.items():
        if f"...{name} " in text:
            text += f" fragment {name} {_trimmed(fragment, without)}"
    used = list(dict.fromkeys(re.findall(r"\$(\w+)", text)))
    declared = ", ".join(f"${name}: {_TYPES.get(name, 'String!')}" for name in used)
    return f"query Monitor({declared}) {{ {text}", used


def _trimmed(text: str, without: Collection[str]) -> str:
    lines = (line.partition("#") for line in text.splitlines())
    return " ".join(code.strip() for code, _, feature in lines if feature not in without)
