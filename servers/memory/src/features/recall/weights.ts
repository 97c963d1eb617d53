// Shares are of what a word earns in the fact itself. Boosts multiply the whole score.

export const K1 = 1.2;
/** Lower than usual: among short facts, a longer one is more often informative than diluted. */
export const B = 0.35;

export const FRAMING_WEIGHT = 0.3;
export const HINT_WEIGHT = 0.7;
export const CHARACTER_WEIGHT = 0.5;

export const SAME_STEM = 0.95;
export const AKIN = 0.65;
export const SYNONYM = 0.5;

/** The share that a neighbour passes on, by its distance. What came before sets the topic more than what follows. */
export const FROM_BEFORE = [0.5, 0.36, 0.2, 0.14];
export const FROM_AFTER = [0.38, 0.28, 0.15, 0.1];
/** In a list, as against a conversation, a neighbour is seldom about the same thing. */
export const IN_A_LIST = 0.04;
export const FROM_QUESTION = 0.8;
export const FROM_NAME = 0.85;
export const FROM_RELATION = 0.55;
export const FROM_RELATED_FACTS = 0.45;
/** What context still adds to a word that the fact has itself. */
export const CONFIRMATION = 0.2;
/** For the passage as a whole (the same day's talk, or else the entity), the more of its facts have the word. */
export const FROM_PASSAGE = 0.35;

export const PHRASE_BONUS = 0.3;
export const SUBJECT_BOOST = 0.55;
/** A question about someone is answered where they speak of themselves, more than where they respond. */
export const FIRST_PERSON_BOOST = 0.15;
export const TIME_BOOST = 0.3;
/** Acknowledgements such as "Thanks, that's great!" sit next to everything and answer nothing. */
export const BREVITY_PENALTY = 0.3;
/** A question has the words of the answer, but is not it. */
export const ASKING_PENALTY = 0.3;
/** In a list, for a fact that only mentions the entity asked about, or belongs to a related one. */
export const MENTION = 0.6;
export const OTHER_SYMBOL_PENALTY = 0.5;
export const SHAPE_BOOST = 0.1;
/** Where no word decides, what was said first about someone is the most basic. */
export const SENIORITY_BOOST = 0.02;
export const RECENCY_BOOST = 0.15;
export const FORMER_PENALTY = 0.3;
/** A replaced fact scores this share of the one that replaced it, at most. */
export const PAST = 0.7;

/** What the best match by words is worth, on the scale of cosine similarity. */
export const WORDS_IN_LISTS = 0.4;
export const WORDS_IN_TALK = 1.2;
export const MIN_SIMILARITY = 0.15;
export const STRONG_SIMILARITY = 0.35;
