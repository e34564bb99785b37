"""An order in which answers that use the same words come together."""

from collections.abc import Sequence

import numpy as np

from autograder.notebook.pictures import replace_pictures

MAX_CHARACTERS = 10_000
MAX_ANSWERS = 5_000
"""Every pair is compared, so more than these are left in their given order."""


def similar_together(texts: Sequence[str]) -> list[int]:
    """The texts' indices, as the leaves of a clustering by the cosine of their TF-IDF vectors."""
    if not 2 < len(texts) <= MAX_ANSWERS:
        return list(range(len(texts)))
    # These take a second to import, which the other pages need not wait for.
    from scipy.cluster.hierarchy import leaves_list, linkage
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_distances

    # The first word gives a vector to an answer that has no others.
    plain = [f"answer {replace_pictures(t, lambda *_: 'picture')[:MAX_CHARACTERS]}" for t in texts]
    distances = cosine_distances(TfidfVectorizer(sublinear_tf=True).fit_transform(plain))
    tree = linkage(distances[np.triu_indices(len(texts), 1)], "average")
    return [int(leaf) for leaf in leaves_list(tree)]
