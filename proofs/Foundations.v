(** Eat the spice, Cancellation and Completion. *)

Require Export Outcomes.

Lemma eat_the_spice B S :
  (sticks B < sticks S -> non_null (cold B S)) /\ (sticks B <= sticks S -> null (hot B S)).
Proof.
  by_induction B S IH. split; intros H.
  - destruct (positive_row S) as (l & n & r & -> & ?); [lia|].
    apply some_move_wins with (hot B (l ++ (n - 1) :: r)); [do 2 constructor; lia|].
    apply IH; count_sticks.
  - apply null_hot. intros (B' & ?%take_sticks & Hnull). apply (not_both _ Hnull), IH; lia.
Qed.

Lemma null_sticks B S : null (cold B S) -> sticks S <= sticks B.
Proof. intros H. apply Nat.nlt_ge. intros ?. now apply (not_both _ H), eat_the_spice. Qed.

Lemma cancellation B S k h : null (Position (k :: B) (k :: S) h) <-> null (Position B S h).
Proof.
  revert k h. by_induction B S IH.
  induction k as [k IHk] using lt_wf_ind. intros h. split; intros H; constructor; intros q Hmove.
  - apply non_null_iff. intros Hq. inversion Hmove as [? A ? ? Htake|? ? A Htake]; subst;
      apply take_sticks in Htake as ?.
    + apply (null_move _ (cold (k :: A) (k :: S)) H); [now apply bland_move, take_tail|apply IH; [lia|easy]].
    + apply (null_move _ (hot (k :: B) (k :: A)) H); [now apply spicy_move, take_tail|apply IH; [lia|easy]].
  - inversion Hmove as [? ? ? ? Htake|? ? ? Htake]; subst;
      apply take_cons in Htake as [(j & Hj & ->)|(A & Htake & ->)].
    + apply some_move_wins with (hot (j :: B) (j :: S)); [now apply spicy_move, take_head|].
      apply IHk; [easy|]. destruct h; auto using null_when_hot.
    + apply take_sticks in Htake as ?. apply non_null_iff. rewrite IH by lia.
      exact (null_move _ _ H (bland_move _ _ _ _ Htake)).
    + apply some_move_wins with (cold (j :: B) (j :: S)); [now apply bland_move, take_head|now apply IHk].
    + apply take_sticks in Htake as ?. apply non_null_iff. rewrite IH by lia.
      exact (null_move _ _ H (spicy_move _ _ _ Htake)).
Qed.

Lemma completion_unique A S n m : null (cold (n :: A) S) -> null (cold (m :: A) S) -> n = m.
Proof.
  intros Hn Hm. destruct (Nat.lt_trichotomy n m) as [?|[?|?]]; [exfalso|easy|exfalso].
  - now apply (null_move _ _ Hm) in Hn; [|apply bland_move, take_head].
  - now apply (null_move _ _ Hn) in Hm; [|apply bland_move, take_head].
Qed.

Lemma longer_than_completion A S n m h : null (cold (n :: A) S) -> n < m -> non_null (Position (m :: A) S h).
Proof. eauto using some_move_wins, bland_move, take_head. Qed.

Lemma completion_exists A S : exists n, n <= sticks A + sticks S /\ null (cold (n :: A) S).
Proof.
  by_induction A S IH. set (m := sticks A + sticks S) in *.
  assert (too_long : forall A' S' h, sticks A' + sticks S' < m -> ~ null (Position (m :: A') S' h)).
  { intros A' S' h Hlt. destruct (IH A' S' Hlt) as (n & ? & ?).
    apply non_null_iff, longer_than_completion with n; [easy|lia]. }
  destruct (null_or_non_null (cold (m :: A) S)) as [|H]; [eauto|].
  inversion H as [? q Hmove Hq]. inversion Hmove as [? ? ? ? Htake|? ? ? Htake]; subst.
  - apply take_cons in Htake as [(n & ? & ->)|(A' & ?%take_sticks & ->)].
    + exists n. split; [lia|easy].
    + apply too_long in Hq; lia.
  - apply take_sticks in Htake. apply too_long in Hq; lia.
Qed.
