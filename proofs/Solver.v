(** A solver that searches by the rules alone, and remembers what it finds. *)

Require Import NArith FMapPositive.
Require Export Outcomes.

Definition rows_eq_dec := list_eq_dec Nat.eq_dec.

Definition position_eq_dec (p q : position) : {p = q} + {p <> q}.
Proof. decide equality; [decide equality|apply rows_eq_dec..]. Defined.

(** Each entry holds its position, so a clash of keys costs only time. *)
Definition memory := PositiveMap.t (position * bool).

Definition key (p : position) : positive :=
  let (B, S, h) := p in
  fold_right (fun n k => Nat.iter n xO (xI k)) (if h then 2 else 3)%positive (B ++ 0 :: S).

Definition recall (m : memory) (p : position) : option bool :=
  match PositiveMap.find (key p) m with
  | Some (q, b) => if position_eq_dec q p then Some b else None
  | None => None
  end.

Fixpoint none_null (solve : position -> memory -> bool * memory) (qs : list position) (m : memory) :=
  match qs with
  | [] => (true, m)
  | q :: rest => let (b, m) := solve q m in if b then (false, m) else none_null solve rest m
  end.

(** The depth must be above the total of p. *)
Fixpoint search (depth : nat) (p : position) (m : memory) : bool * memory :=
  match depth, recall m p with
  | 0, _ => (false, m)
  | _, Some b => (b, m)
  | S depth, None =>
    let (b, m) := none_null (search depth) (moves p) m in (b, PositiveMap.add (key p) (p, b) m)
  end.

Definition is_null (p : position) : bool := fst (search (1 + total p) p (PositiveMap.empty _)).

(** * It agrees with the definition *)

Definition outcome (p : position) (b : bool) : Prop := if b then null p else non_null p.

Definition truthful (m : memory) : Prop := forall k p b, PositiveMap.find k m = Some (p, b) -> outcome p b.

Definition solves (solve : position -> memory -> bool * memory) (p : position) : Prop :=
  forall m, truthful m -> outcome p (fst (solve p m)) /\ truthful (snd (solve p m)).

Lemma recall_outcome m p b : truthful m -> recall m p = Some b -> outcome p b.
Proof.
  unfold recall. intros Hm. destruct PositiveMap.find as [[q c]|] eqn:E; [|easy].
  destruct position_eq_dec as [->|]; [|easy]. intros [= <-]. eauto.
Qed.

Lemma truthful_add m k p b : truthful m -> outcome p b -> truthful (PositiveMap.add k (p, b) m).
Proof.
  intros Hm Hp k' q c. destruct (Pos.eq_dec k' k) as [->|].
  - rewrite PositiveMap.gss. now intros [= <- <-].
  - rewrite PositiveMap.gso by easy. apply Hm.
Qed.

Lemma none_null_correct solve qs : (forall q, In q qs -> solves solve q) -> forall m, truthful m ->
  let (b, m') := none_null solve qs m in
  truthful m' /\ if b then forall q, In q qs -> non_null q else exists q, In q qs /\ null q.
Proof.
  induction qs as [|q qs IH]; simpl; intros Hqs m Hm; [easy|].
  destruct (Hqs q (or_introl eq_refl) m Hm) as [Hq Hm'].
  destruct (solve q m) as [[|] m']; simpl in *; [eauto|].
  specialize (IH (fun q H => Hqs q (or_intror H)) m' Hm').
  destruct none_null as [[|] m'']; split; try apply IH.
  - intros ? [<-|?]; [easy|now apply IH].
  - destruct IH as (_ & r & ? & ?). eauto.
Qed.

Lemma search_correct depth : forall p, total p < depth -> solves (search depth) p.
Proof.
  induction depth as [|depth IH]; intros p Hp m Hm; [lia|]. simpl.
  destruct (recall m p) eqn:E; [eauto using recall_outcome|].
  assert (Hmoves : forall q, In q (moves p) -> solves (search depth) q).
  { intros q H%in_moves%move_total. apply IH. lia. }
  pose proof (none_null_correct _ _ Hmoves m Hm) as H.
  destruct none_null as [b m'], H as [Hm' H].
  enough (outcome p b) by (simpl; auto using truthful_add).
  destruct b.
  - constructor. intros q Hq%in_moves. auto.
  - destruct H as (q & Hq%in_moves & ?). now apply (some_move_wins p q).
Qed.

Lemma is_null_outcome p : outcome p (is_null p).
Proof.
  apply search_correct; [lia|]. intros k q b. now rewrite PositiveMap.gempty.
Qed.

Lemma is_null_true p : is_null p = true <-> null p.
Proof.
  pose proof (is_null_outcome p) as H. destruct (is_null p); [easy|]. now apply non_null_iff in H.
Qed.

Lemma is_null_false p : is_null p = false -> non_null p.
Proof. intros E. pose proof (is_null_outcome p) as H. now rewrite E in H. Qed.
