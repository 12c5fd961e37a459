// Written by `npm run types` from the service's OpenAPI document. Do not edit.

export interface Routes {
  "/predict-move": {
    request: MoveRequest;
    answer: MoveAnswer;
    error: ErrorAnswer;
  };
  "/predict-move/batch": {
    request: MoveRequestBatch;
    answer: MoveAnswerBatch;
    error: ErrorAnswer;
  };
  "/assign-cluster": {
    request: ClusterRequest;
    answer: ClusterAnswer;
    error: ErrorAnswer;
  };
  "/assign-cluster/batch": {
    request: ClusterRequestBatch;
    answer: ClusterAnswerBatch;
    error: ErrorAnswer;
  };
  "/recommend-move": {
    request: RecommendRequest;
    answer: RecommendAnswer;
    error: ErrorAnswer;
  };
  "/recommend-move/batch": {
    request: RecommendRequestBatch;
    answer: RecommendAnswerBatch;
    error: ErrorAnswer;
  };
  "/predict-distribution": {
    request: DistributionRequest;
    answer: DistributionAnswer;
    error: ErrorAnswer;
  };
  "/predict-distribution/batch": {
    request: DistributionRequestBatch;
    answer: DistributionAnswerBatch;
    error: ErrorAnswer;
  };
}
export interface MoveRequest {
  /**
   * Yours to choose. It comes back on the answer.
   */
  id?: string | number | null;
  /**
   * Its payoffs, its length and the person's side.
   */
  game?: Game | null;
  /**
   * The person's circumstances, in a dilemma.
   */
  context?: Context | null;
  /**
   * From /assign-cluster, for finished matches.
   */
  memory?: string | null;
  /**
   * If more than the matches given.
   */
  matches_played?: number | null;
  /**
   * The match in progress.
   */
  history?: Match | null;
  /**
   * Finished matches, oldest first. Absent: unknown. Empty: a newcomer.
   */
  earlier?: EarlierMatch[] | null;
  /**
   * Forces this cluster.
   */
  cluster?: string | null;
  /**
   * Draws `sampled_move`, repeatably.
   */
  seed?: number | null;
  /**
   * False keeps it out of the live accuracy figures.
   */
  monitor?: boolean | null;
  /**
   * Adds `reasons`.
   */
  explain?: boolean | null;
  /**
   * Predicts for a stand-in: the automated moves of `history` count as its own, so that it stays in character.
   */
  stand_in?: boolean | null;
}
/**
 * One of `payoffs`, both matrices, `nfg` and `name`. With none, it is a prisoner's dilemma.
 */
export interface Game {
  /**
   * Indexed [row action][column action].
   */
  row_payoffs?: number[][] | null;
  /**
   * Also [row action][column action].
   */
  col_payoffs?: number[][] | null;
  /**
   * A label for each row.
   */
  row_actions?: string[] | null;
  /**
   * A label for each column.
   */
  col_actions?: string[] | null;
  /**
   * The text of a Gambit .nfg file, in either variant.
   */
  nfg?: string | null;
  /**
   * A well-known game: see `GET /games`.
   */
  name?: string | null;
  payoffs?: Payoffs | null;
  /**
   * The chance of another round.
   */
  continuation?: number | null;
  /**
   * A known last round.
   */
  rounds?: number | null;
  /**
   * The chance that a choice is flipped.
   */
  noise?: number | null;
  /**
   * Sets payoffs, endowment and living cost.
   */
  mode?: "classic" | "dissipative" | null;
  /**
   * The person's side; row by default.
   */
  role?: "row" | "col" | null;
  /**
   * `random` is a new partner each round.
   */
  matching?: "fixed" | "random" | null;
}
/**
 * The player's payoff for each outcome, their own move first.
 */
export interface Payoffs {
  /**
   * Reward: both cooperate.
   */
  R: number;
  /**
   * Sucker's payoff: only the player cooperates.
   */
  S: number;
  /**
   * Temptation: only the player defects.
   */
  T: number;
  /**
   * Punishment: both defect.
   */
  P: number;
}
export interface Context {
  /**
   * The balance before this move.
   */
  accumulated_payoff?: number | null;
  /**
   * Surviving neighbours in a network.
   */
  neighbors?: number | null;
  /**
   * This game's share of their time.
   */
  time_resource?: number | null;
}
/**
 * The rounds of one match: what the player chose, and what they saw their partner do.
 */
export interface Match {
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  player?: string | (string | number | null)[] | null;
  /**
   * Written like the player's, or in a network the share who cooperated.
   */
  partner?: string | (string | number | null)[] | null;
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  player_realized?: string | (string | number | null)[] | null;
  /**
   * The rounds, from 1, in which a time-out or a stand-in moved.
   */
  automated?: number[] | null;
}
export interface EarlierMatch {
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  player?: string | (string | number | null)[] | null;
  /**
   * Written like the player's, or in a network the share who cooperated.
   */
  partner?: string | (string | number | null)[] | null;
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  player_realized?: string | (string | number | null)[] | null;
  /**
   * The rounds, from 1, in which a time-out or a stand-in moved.
   */
  automated?: number[] | null;
  /**
   * Where it was not the request's game.
   */
  game?: Game | null;
}
export interface MoveAnswer {
  id?: string | number;
  /**
   * The version of the bundle that answered.
   */
  model: string;
  notes: Note[];
  /**
   * Of the person's moves, given that they play.
   */
  probabilities: {
    [k: string]: number;
  };
  /**
   * In a dilemma, or `payoffs`.
   */
  p_cooperate?: number;
  cluster: Membership;
  reasons?: Reason[];
  /**
   * The likeliest move.
   */
  move: string;
  sampled_move?: string;
  p_refuse?: number;
}
/**
 * An input that the model could not use, or a game far from its training data.
 */
export interface Note {
  code: string;
  field: string;
  message: string;
}
export interface Membership {
  name: string;
  probabilities: {
    [k: string]: number;
  };
}
/**
 * Something about the person or the game that moved the prediction.
 */
export interface Reason {
  code: string;
  message: string;
  /**
   * What it adds to the chance of the likeliest move.
   */
  effect: number;
}
export interface ErrorAnswer {
  error: Problem;
}
export interface Problem {
  code: string;
  message: string;
  /**
   * Such as `items[3].history.player`.
   */
  field: string | null;
}
export interface MoveRequestBatch {
  /**
   * @maxItems 10000
   */
  items: MoveRequest[];
}
export interface MoveAnswerBatch {
  items: MoveAnswer[];
}
export interface ClusterRequest {
  /**
   * Yours to choose. It comes back on the answer.
   */
  id?: string | number | null;
  /**
   * Its payoffs, its length and the person's side.
   */
  game?: Game | null;
  /**
   * The person's circumstances, in a dilemma.
   */
  context?: Context | null;
  /**
   * From /assign-cluster, for finished matches.
   */
  memory?: string | null;
  /**
   * If more than the matches given.
   */
  matches_played?: number | null;
  /**
   * The match in progress.
   */
  history?: Match | null;
  /**
   * Finished matches, oldest first. Absent: unknown. Empty: a newcomer.
   */
  earlier?: EarlierMatch[] | null;
  /**
   * Forces this cluster.
   */
  cluster?: string | null;
  /**
   * Draws `sampled_move`, repeatably.
   */
  seed?: number | null;
  /**
   * In place of the player's matches.
   */
  profile?:
    | (Profile & {
        best_reply?: never;
        favourite?: never;
        repeat_after_loss?: never;
        repeat_after_tie?: never;
        repeat_after_win?: never;
        switch_back?: never;
      })
    | (MatrixProfile & {
        cooperate_after_cc?: never;
        cooperate_after_cd?: never;
        cooperate_after_dc?: never;
        cooperate_after_dd?: never;
        cooperate_first?: never;
        refuse_after_cc?: never;
        refuse_after_cd?: never;
        refuse_after_dc?: never;
        refuse_after_dd?: never;
      })
    | null;
}
/**
 * The nine behaviour rates. An outcome is written with the player's own move first.
 */
export interface Profile {
  cooperate_first: Rate;
  cooperate_after_cc: Rate;
  cooperate_after_cd: Rate;
  cooperate_after_dc: Rate;
  cooperate_after_dd: Rate;
  refuse_after_cc: Rate;
  refuse_after_cd: Rate;
  refuse_after_dc: Rate;
  refuse_after_dd: Rate;
}
export interface Rate {
  rate: number;
  observations: number;
}
/**
 * Six rates that mean the same in any game. A win is a best reply, and a loss a worst one.
 */
export interface MatrixProfile {
  repeat_after_win: ChanceRate;
  repeat_after_tie: ChanceRate;
  repeat_after_loss: ChanceRate;
  /**
   * To the partner's last move.
   */
  best_reply: ChanceRate;
  /**
   * After a switch, back to the move before.
   */
  switch_back: ChanceRate;
  /**
   * The move that they had played most.
   */
  favourite: ChanceRate;
}
export interface ChanceRate {
  rate: number;
  observations: number;
  /**
   * The rate of somebody who plays at random.
   */
  chance: number;
}
export interface ClusterAnswer {
  id?: string | number;
  /**
   * The version of the bundle that answered.
   */
  model: string;
  notes: Note[];
  cluster: Membership;
  profile:
    | (Profile & {
        best_reply?: never;
        favourite?: never;
        repeat_after_loss?: never;
        repeat_after_tie?: never;
        repeat_after_win?: never;
        switch_back?: never;
      })
    | (MatrixProfile & {
        cooperate_after_cc?: never;
        cooperate_after_cd?: never;
        cooperate_after_dc?: never;
        cooperate_after_dd?: never;
        cooperate_first?: never;
        refuse_after_cc?: never;
        refuse_after_cd?: never;
        refuse_after_dc?: never;
        refuse_after_dd?: never;
      });
  /**
   * A posterior.
   */
  strategies: {
    [k: string]: number;
  };
  /**
   * Stands for `memory` and `earlier` from now on.
   */
  memory: string;
}
export interface ClusterRequestBatch {
  /**
   * @maxItems 10000
   */
  items: ClusterRequest[];
}
export interface ClusterAnswerBatch {
  items: ClusterAnswer[];
}
/**
 * `game` needs its payoffs in any spelling, and a dilemma `continuation` or `rounds` too.
 */
export interface RecommendRequest {
  /**
   * Yours to choose. It comes back on the answer.
   */
  id?: string | number | null;
  /**
   * Its payoffs, its length and the person's side.
   */
  game?: Game | null;
  /**
   * The person's circumstances, in a dilemma.
   */
  context?: Context | null;
  /**
   * From /assign-cluster, for finished matches.
   */
  memory?: string | null;
  /**
   * If more than the matches given.
   */
  matches_played?: number | null;
  /**
   * The match in progress.
   */
  history?: BotMatch | null;
  /**
   * The human's finished matches, oldest first; `bot` is whoever they faced.
   */
  earlier?: EarlierBotMatch[] | null;
  /**
   * Forces this cluster.
   */
  cluster?: string | null;
  /**
   * The bot's payoff (the default), both payoffs, or the human's C moves.
   */
  objective?: "own_payoff" | "joint_payoff" | "cooperation" | null;
  /**
   * From 0, a weak opponent, to 1, the default.
   */
  skill?: number | null;
  /**
   * Makes a retry repeat the move. Keep it from the human.
   */
  seed?: number | null;
  /**
   * Adds `reasons`.
   */
  explain?: boolean | null;
  /**
   * False keeps it out of the live accuracy figures.
   */
  monitor?: boolean | null;
}
/**
 * The rounds of one match: what the human chose, and what they saw the bot do.
 */
export interface BotMatch {
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  human?: string | (string | number | null)[] | null;
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  bot?: string | (string | number | null)[] | null;
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  human_realized?: string | (string | number | null)[] | null;
  /**
   * The rounds, from 1, in which a time-out or a stand-in moved.
   */
  automated?: number[] | null;
}
export interface EarlierBotMatch {
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  human?: string | (string | number | null)[] | null;
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  bot?: string | (string | number | null)[] | null;
  /**
   * Oldest first: the game's labels, and null for a move that was not recorded. Without a matrix they are C, D, X (refused to play) and ?, and may be one string.
   */
  human_realized?: string | (string | number | null)[] | null;
  /**
   * The rounds, from 1, in which a time-out or a stand-in moved.
   */
  automated?: number[] | null;
  /**
   * Where it was not the request's game.
   */
  game?: Game | null;
}
export interface RecommendAnswer {
  id?: string | number;
  /**
   * The version of the bundle that answered.
   */
  model: string;
  notes: Note[];
  /**
   * Of the person's moves, given that they play.
   */
  probabilities: {
    [k: string]: number;
  };
  /**
   * In a dilemma, or `payoffs`.
   */
  p_cooperate?: number;
  cluster: Membership;
  reasons?: Reason[];
  /**
   * Where the bot mixes, not always the best of `values`.
   */
  move: string;
  /**
   * The objective's expected total over the rest of the match, by move.
   */
  values: {
    [k: string]: number;
  };
}
export interface RecommendRequestBatch {
  /**
   * @maxItems 10000
   */
  items: RecommendRequest[];
}
export interface RecommendAnswerBatch {
  items: RecommendAnswer[];
}
/**
 * A two-player game: both payoff matrices, or `nfg`, or `name`.
 */
export interface DistributionRequest {
  /**
   * Indexed [row action][column action].
   */
  row_payoffs?: number[][] | null;
  /**
   * Also [row action][column action].
   */
  col_payoffs?: number[][] | null;
  /**
   * A label for each row.
   */
  row_actions?: string[] | null;
  /**
   * A label for each column.
   */
  col_actions?: string[] | null;
  /**
   * The text of a Gambit .nfg file, in either variant.
   */
  nfg?: string | null;
  /**
   * A well-known game: see `GET /games`.
   */
  name?: string | null;
  /**
   * Yours to choose. It comes back on the answer.
   */
  id?: string | number | null;
  /**
   * Adds the textbook models' predictions.
   */
  baselines?: boolean | null;
}
export interface DistributionAnswer {
  row: number[];
  col: number[];
  id?: string | number;
  /**
   * The version of the bundle that answered.
   */
  model: string;
  notes: Note[];
  best_response: BestResponses;
  baselines?: Baselines;
}
/**
 * What each role should do against the human predicted for the other.
 */
export interface BestResponses {
  row: BestResponse;
  col: BestResponse;
}
export interface BestResponse {
  /**
   * From 0; the first of a tie.
   */
  index: number;
  /**
   * Null if the actions have no labels.
   */
  label: string | null;
  expected_payoff: number;
}
/**
 * The textbook models. One that is too costly for the game is left out, with a note.
 */
export interface Baselines {
  uniform?: Play;
  nash?: Play;
  level_k?: Play;
  logit_qre?: Play;
  cognitive_hierarchy?: Play;
}
/**
 * The probability of each action, for each role.
 */
export interface Play {
  row: number[];
  col: number[];
}
export interface DistributionRequestBatch {
  /**
   * @maxItems 10000
   */
  items: DistributionRequest[];
}
export interface DistributionAnswerBatch {
  items: DistributionAnswer[];
}
