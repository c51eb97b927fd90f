(** An isolated null position. *)

Require Export Plain.

(** The numbers from [low] to below [high] cannot each have their own number strictly between the two. *)
Lemma pigeonhole (has : nat -> nat -> Prop) low high :
  (forall p, low <= p < high -> exists a, low < a < high /\ has p a) ->
  (forall p q a, has p a -> has q a -> p = q) -> high <= low.
Proof.
  intros Hsome Hown.
  assert (H : forall n, n <= high - low -> exists used, length used = n /\ NoDup used /\
              forall a, In a used -> low < a < high /\ exists p, p < low + n /\ has p a).
  { induction n as [|n IH]; intros Hn; [exists []; repeat split; easy || constructor|].
    destruct IH as (used & Hlength & ? & Hused); [lia|]. destruct (Hsome (low + n)) as (a & ? & Ha); [lia|].
    exists (a :: used). split; [simpl; lia|]. split.
    - constructor; [|easy]. intros (_ & p & ? & Hp)%Hused. pose proof (Hown _ _ _ Ha Hp). lia.
    - intros ? [<-|(? & p & ? & ?)%Hused]; (split; [easy|]); [exists (low + n)|exists p]; (split; [lia|easy]). }
  destruct (H _ (le_n _)) as (used & Hlength & Hdistinct & Hused).
  apply NoDup_incl_length with (l' := seq (1 + low) (high - low - 1)) in Hdistinct.
  - rewrite seq_length in Hdistinct. lia.
  - intros a [? _]%Hused. apply in_seq. lia.
Qed.

(** Last row, for two bland rows. *)
Lemma cut_to_xor a b s r : null (cold [a; b] [s; r]) -> 0 < r -> b (+) s < a \/ a (+) s < b.
Proof.
  intros H Hr. destruct (null_without_last_row _ _ _ H Hr) as (? & (a' & b' & -> & Hcut)%take_two & <-).
  cbn [xor]. rewrite Nat.lxor_0_r. destruct Hcut as [[? ->]|[-> ?]]; [left|right].
  - now rewrite Nat.lxor_comm, xor_back.
  - now rewrite Nat.lxor_comm, (Nat.lxor_comm a), xor_back.
Qed.

Section Isolated.
Variable w : nat.
Hypothesis Hw : power_of_two w.
Notation x := (9 * w).
Notation y := (12 * w - 1).

Lemma w_positive : 0 < w.
Proof. destruct Hw as [e ->]. now apply Nat.neq_0_lt_0, Nat.pow_nonzero. Qed.

(** In units of 2w, p is 3. *)
Lemma xor_with_p q n p : q * (2 * w) <= n < (q + 1) * (2 * w) -> 7 * w < p < 8 * w ->
  (q (+) 3) * (2 * w) <= n (+) p.
Proof.
  intros Hn Hp. replace n with (q * (2 * w) + (n - q * (2 * w))) by lia.
  replace p with (3 * (2 * w) + (p - 6 * w)) by lia. rewrite xor_split; try lia.
  destruct Hw as [e ->]. now exists (1 + e).
Qed.

(** In units of w, y is 11, and all its lower digits are set. *)
Lemma xor_with_y q n : q * w <= n < (q + 1) * w -> (n (+) y) + n + 1 = ((q (+) 11) + q + 1) * w.
Proof.
  intros Hn. replace n with (q * w + (n - q * w)) at 1 by lia. replace y with (11 * w + (w - 1)) by lia.
  rewrite xor_split, xor_complement by (easy || lia). lia.
Qed.

Lemma high_rows_not_null a b p : 8 * w <= a < 10 * w -> 8 * w <= b < 14 * w -> 7 * w < p < 8 * w ->
  ~ null (cold [a; b] [p; y]).
Proof.
  intros Ha Hb Hp H%cut_to_xor; [|lia].
  assert (7 * (2 * w) <= a (+) p) by (apply (xor_with_p 4); lia).
  assert (b < 10 * w -> 7 * (2 * w) <= b (+) p) by (intros; apply (xor_with_p 4); lia).
  assert (10 * w <= b < 12 * w -> 6 * (2 * w) <= b (+) p) by (intros; apply (xor_with_p 5); lia).
  assert (12 * w <= b -> 5 * (2 * w) <= b (+) p) by (intros; apply (xor_with_p 6); lia).
  lia.
Qed.

Lemma answer_cuts_first_row a b p : a < x + w -> b < y + w -> null (cold [a; b] [x; y]) -> 7 * w < p < 8 * w ->
  exists a', p + y <= a' + b /\ a' < 8 * w /\ null (cold [a'; b] [p; y]).
Proof.
  intros Ha Hb H Hp. apply null_sticks in H as Hsticks.
  destruct (answer_to _ _ [p; y] H) as (? & (a' & b' & -> & Hcut)%take_two & Hnull); [apply take_head; lia|].
  apply null_sticks in Hnull as Hsticks'. cbn [sticks] in *.
  destruct (Nat.lt_ge_cases a' (8 * w)).
  - exists a'. replace b with b' by lia. split; [lia|easy].
  - apply high_rows_not_null in Hnull; lia.
Qed.

Lemma answer_is_long a b p : 6 * w < a < 8 * w -> y < b < y + w -> 0 < p -> null (cold [a; b] [p; y]) ->
  8 * w - (b - y) < a.
Proof.
  intros Ha Hb Hp H. destruct (cut_to_xor a b y p) as [Hcut|Hcut]; [reordering H|easy|..].
  - assert ((b (+) y) + b + 1 = 20 * w) by (apply (xor_with_y 12); lia). lia.
  - enough ((a (+) y) + a + 1 = 20 * w) by lia.
    destruct (Nat.lt_ge_cases a (7 * w)); [apply (xor_with_y 6)|apply (xor_with_y 7)]; lia.
Qed.

Lemma isolated a b : a < x + w -> b < y + w -> null (cold [a; b] [x; y]) -> a = x /\ b = y.
Proof.
  intros Ha Hb H. pose proof w_positive. apply null_sticks in H as Hsticks. cbn [sticks] in Hsticks.
  destruct (Nat.lt_trichotomy b y) as [Hj|[->|Hj]]; [exfalso| |exfalso].
  - destruct (answer_cuts_first_row a b (8 * w - 1)) as (a' & ? & ? & _); easy || lia.
  - split; [|easy]. rewrite <- (Nat.lxor_0_r a). apply (null_beside_one_row [a]), (cancellation _ _ y).
    reordering H.
  - enough (8 * w <= 8 * w - (b - y)) by lia.
    apply (pigeonhole (fun p a' => null (cold [a'; b] [p; y]))); [|eauto using distinct_answers].
    intros p Hp. destruct (answer_cuts_first_row a b p) as (a' & ? & ? & Hnull); [easy..|lia|].
    exists a'. split; [|easy]. split; [|easy]. apply (answer_is_long a' b p); easy || lia.
Qed.

Lemma isolated_plain : plain [x + w - 1; y + w - 1] [x; y].
Proof.
  intros B (a & ? & -> & Ha & (b & ? & -> & Hb & Hnil)%shortening_cons)%shortening_cons H.
  inversion Hnil; subst. pose proof w_positive. apply isolated in H as [-> ->]; [|lia..].
  exists [[x]; [y]]. split; [reorder|]. cbn [map sticks]. now rewrite !Nat.add_0_r.
Qed.
End Isolated.
