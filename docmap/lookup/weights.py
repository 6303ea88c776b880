"""The fitted numbers. `benchmarks/fit_*.py` print these tables; docs/ranking.md gives the method."""

# The log of the factor by which each trait multiplies a probe's weight.
PROBE = {'rarity': 0.44, 'lone character': 0.13, 'character of written word': -0.8, 'character of spoken word': -0.68, 'other word': 1.21, 'spoken word': 1.04, 'written word': 0.48, 'word of phrase': -0.18, 'everyday': -0.45, 'English amid Chinese': 0.28, 'pair of written word': -0.48, 'pair of spoken word': -0.4, 'pair of lone characters': 0.5, 'pair across words': -0.34, 'adjacent words': -0.58, 'words joined': -0.46, 'identifier': 0.19, 'synonym': 0.43, 'votes': 0.34, 'senses': -0.05, 'of spoken word': -0.16, 'of one character': -0.02, 'translation': 0.19, 'rarer than the word': -0.59, 'inside a word': -0.81, 'across words': -0.54, 'related': -0.93, 'from terms': 0.71, 'known phrase': 0.29, 'related votes': 0.0, 'related senses': 0.08, 'typo': 0.7, 'flag': 1.0, 'own synonym': 1.4}

BM25 = {'head': 2.81, 'trail': 2.47, 'k1': 1.69, 'b': 0.76}

# A passage's log-odds of being the answer.
SIGNAL = {'passage': 3.51, 'statement': 0.75, 'file': 0.37, 'heading covered': 0.62, 'opens file': -0.83, 'deep in section': -0.9, 'links to section': 0.58, 'links to file': 0.07, 'section': 0.24, 'sections in file': -0.24, 'list of links': -1.5, 'length': 0.02, 'sidelined': -1.5}

# A statement's log-odds of holding the answer, within its section.
STATEMENT = {'match': 1.89, 'new match': 3.28, 'match before': 0.77, 'match after': 0.19, 'opens section': -0.14, 'opens block': 0.1, 'place': -0.41, 'code': -0.94, 'row': 0.06, 'leads in': -0.08, 'length': 0.09, 'passage': 0.59}

# The log-odds that a reply is right, without terms and with them.
TRUST = {'bias': -4.69, 'size of docs': -0.3, 'weight found': 1.29, 'best score': 0.66, 'chance of first': -0.02, 'lead over tenth': 0.02, 'heading covered': 0.89, 'across languages': 0.49, 'query: weight': -1.42, 'query: share met': 0.4, 'query: share unknown': -0.73, 'query: share reworded': -0.26, 'query: unknown names': -1.57, 'query: unknown technical words': -0.91, 'query: missed name': -1.31, 'query: missed technical word': -1.08, 'query: first word unknown': -0.69}

TRUST_WITH_TERMS = {'bias': -10.87, 'size of docs': -0.21, 'weight found': 1.73, 'best score': 0.65, 'chance of first': -0.87, 'lead over tenth': 0.08, 'heading covered': 1.15, 'across languages': -1.57, 'query: weight': -0.03, 'query: share met': -0.25, 'query: share unknown': -0.34, 'query: share reworded': -0.4, 'query: unknown names': -0.24, 'query: unknown technical words': 0.57, 'query: missed name': -0.26, 'query: missed technical word': 0.3, 'query: first word unknown': -0.15, 'terms: weight': -2.74, 'terms: share met': 1.24, 'terms: share unknown': -0.42, 'terms: share reworded': -2.61, 'terms: unknown names': -1.09, 'terms: unknown technical words': -0.54, 'terms: missed name': -0.83, 'terms: missed technical word': -0.82, 'terms: first word unknown': -0.96}
