(** The arithmetic of XOR, and One spicy row. *)

Require Export Outcomes.

Infix "(+)" := Nat.lxor (at level 50, left associativity).

Lemma xor_back a b : a (+) b (+) b = a.
Proof. now rewrite Nat.lxor_assoc, Nat.lxor_nilpotent, Nat.lxor_0_r. Qed.

Lemma xor_solve a b c : a (+) b = c -> a = c (+) b.
Proof. intros <-. now rewrite xor_back. Qed.

(** XOR acts apart on the multiples of a power of two, and on the remainders. *)
Lemma xor_split w q r q' r' : power_of_two w -> r < w -> r' < w ->
  (q * w + r) (+) (q' * w + r') = (q (+) q') * w + (r (+) r').
Proof.
  intros [e ->] Hr Hr'. set (n := _ (+) _).
  rewrite (Nat.div_mod n (2 ^ e)), Nat.mul_comm by lia. f_equal; [f_equal|]; subst n.
  - rewrite <- Nat.shiftr_div_pow2, Nat.shiftr_lxor, !Nat.shiftr_div_pow2.
    now rewrite !Nat.div_add_l, !Nat.div_small, !Nat.add_0_r by lia.
  - assert (low : forall a b, (a (+) b) mod 2 ^ e = a mod 2 ^ e (+) b mod 2 ^ e).
    { intros a b. apply Nat.bits_inj. intros i. rewrite Nat.lxor_spec. destruct (Nat.lt_ge_cases i e).
      - now rewrite !Nat.mod_pow2_bits_low, Nat.lxor_spec.
      - now rewrite !Nat.mod_pow2_bits_high. }
    now rewrite low, !(Nat.add_comm (_ * _)), !Nat.mod_add, !Nat.mod_small by lia.
Qed.

Lemma xor_complement w r : power_of_two w -> r < w -> r (+) (w - 1) = w - 1 - r.
Proof.
  intros [e ->] Hr. destruct r as [|r]; [rewrite Nat.lxor_0_l; lia|].
  rewrite Nat.sub_1_r, <- Nat.ones_equiv. apply Nat.lnot_sub_low, Nat.log2_lt_pow2; lia.
Qed.

Lemma last_digit n : exists half digit, n = half * 2 + digit /\ digit < 2.
Proof.
  exists (n / 2), (n mod 2). rewrite Nat.mul_comm. split; [now apply Nat.div_mod|now apply Nat.mod_upper_bound].
Qed.

(** Any number below the XOR of two rows is reached by cutting one of them. *)
Lemma below_xor a : forall b t, t < a (+) b -> t (+) b < a \/ t (+) a < b.
Proof.
  induction a as [a IH] using lt_wf_ind. intros b t.
  destruct (Nat.eq_dec a 0) as [->|Ha]; [rewrite Nat.lxor_0_l, Nat.lxor_0_r; auto|].
  destruct (last_digit a) as (a' & i & -> & Hi), (last_digit b) as (b' & j & -> & Hj),
    (last_digit t) as (t' & k & -> & Hk).
  rewrite !xor_split by (easy || now exists 1).
  assert (digits : forall u v, u < 2 -> v < 2 -> u = v /\ u (+) v = 0 \/ u <> v /\ u (+) v = 1).
  { intros [|[|]] [|[|]]; cbv; lia. }
  pose proof (digits i j Hi Hj). pose proof (digits k j Hk Hj). pose proof (digits k i Hk Hi).
  destruct (Nat.eq_dec t' (a' (+) b')) as [->|].
  - rewrite xor_back, (Nat.lxor_comm a' b'), xor_back. lia.
  - intros ?. destruct (IH a') with b' t'; lia.
Qed.

Lemma xor_app A A' : xor (A ++ A') = xor A (+) xor A'.
Proof. induction A as [|n A IH]; cbn [xor app]; [now rewrite Nat.lxor_0_l|now rewrite IH, Nat.lxor_assoc]. Qed.

Lemma xor_nonempty A : xor (nonempty A) = xor A.
Proof. induction A as [|[|n] A IH]; [easy|cbn [xor]; now rewrite Nat.lxor_0_l|]. cbn [xor]. now rewrite <- IH. Qed.

Lemma take_changes_xor A A' : take A A' -> xor A' <> xor A.
Proof.
  intros [l n m r Hlt]. rewrite !xor_app, !(Nat.lxor_comm (xor l)). cbn [xor].
  intros E%xor_solve%xor_solve. rewrite !xor_back in E. lia.
Qed.

Lemma take_to_xor A : forall t, t < xor A -> exists A', take A A' /\ xor A' = t.
Proof.
  induction A as [|n A IH]; cbn [xor]; intros t Ht; [lia|].
  apply below_xor in Ht as [H|(A' & ? & E)%IH].
  - exists (t (+) xor A :: A). split; [now apply take_head|apply xor_back].
  - exists (n :: A'). split; [now apply take_tail|]. cbn [xor]. now rewrite E, Nat.lxor_comm, xor_back.
Qed.

Lemma null_beside_one_row B s : null (cold B [s]) <-> xor B = s.
Proof.
  remember [s] as S eqn:E. revert s E. by_induction B S IH. intros s ->.
  assert (answers : forall t, t <= s -> answered B [t] <-> exists B', take B B' /\ xor B' = t).
  { intros t Ht. split; intros (B' & Htake & H); exists B'; split; auto; apply take_sticks in Htake;
      apply (IH B' [t]) with (s := t); auto; count_sticks. }
  rewrite null_cold, answers by easy. split.
  - intros [Hnone Hall]. destruct (Nat.lt_trichotomy (xor B) s) as [Hlt|[?|?]]; [|easy|].
    + specialize (Hall _ (take_head _ _ [] Hlt)). apply answers in Hall as (B' & ?%take_changes_xor & ?); lia.
    + destruct Hnone. now apply take_to_xor.
  - intros <-. split.
    + now intros (B' & ?%take_changes_xor & ?).
    + intros S' (t & ? & ->)%take_one. apply answers; [lia|now apply take_to_xor].
Qed.

Lemma one_spicy_row B S : length (nonempty S) <= 1 -> null (cold B S) <-> xor (B ++ S) = 0.
Proof.
  intros H. assert (Hsame : same_rows S [xor S]).
  { assert (Hrows : same_rows S (nonempty S)).
    { clear H. induction S as [|[|n] S IH]; [constructor|exact IH|now apply perm_skip]. }
    rewrite <- xor_nonempty. destruct (nonempty S) as [|s [|]]; cbn [xor length] in *; [| |lia];
      rewrite ?Nat.lxor_0_r; reorder. }
  rewrite xor_app, Nat.lxor_eq_0_iff, <- null_beside_one_row. split; intros Hnull; reordering Hnull.
Qed.
