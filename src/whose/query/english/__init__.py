"""From English to meaning, with no knowledge of the home but its names.

Only closed classes of words are listed: any other word can be a noun or a name. `tokens` spells a sentence out, and
`utterance` reads it clause by clause, as `signals`, `commands`, `questions`, `statements` or `watching`, which
are all made of `phrases` and their `adjuncts`. `small_talk` and `follow_ups` are whole sentences of a fixed form.
"""
