//! Works the merge screen's previews out anew, behind its frames if the texts are long. The screen
//! keeps its session until that has ended, so cancelling loses nothing.

use std::sync::Arc;

use super::board::{Board, Texts};
use super::{Pane, Workbench};
use crate::preview::pairing::Pair;
use crate::preview::session::{Session, Side};
use crate::preview::{Brief, Outcome};
use crate::schema::TypeId;
use crate::tui::action::Effect;
use crate::tui::task;
use crate::value::ReadError;

/// What has to be worked out again.
#[derive(Clone)]
pub enum Redo {
    /// Only this object's board.
    Board(usize),
    /// Each object's preview.
    Previews,
    /// Which objects there are, too.
    Pairs,
    /// The same, since this side has another text.
    Texts(Side),
    /// The same, for another step, which opens on its own first change.
    Step,
    /// The same, for the first time: on the object of this type and name, if there is one.
    Opening(Option<(TypeId, String)>),
}

pub struct Worked {
    redo: Redo,
    session: Session,
    pairs: Arc<[Result<Pair, ReadError>]>,
    briefs: Arc<[Result<Brief, ReadError>]>,
    object: usize,
    board: Result<Board, ReadError>,
    texts: Texts,
}

/// `None` if nothing changed. The error is for the status line.
pub type Work = Result<Option<Box<Worked>>, String>;

impl Workbench {
    /// How much text the previews are of.
    pub(super) fn size(&self) -> usize {
        self.session.sheets().map(|(_, sheet)| sheet.input.text.len()).sum()
    }

    /// `change` returns whether it changed the session.
    pub(super) fn redo(
        &mut self,
        redo: Redo,
        change: impl FnOnce(&mut Session) -> Result<bool, String> + Send + 'static,
    ) -> Effect {
        let (mut session, mut pairs, mut briefs) =
            (self.session.clone(), Arc::clone(&self.pairs), Arc::clone(&self.briefs));
        let (mut object, look, width) = (self.object, self.look, self.width);
        self.work.start(self.size(), move || {
            if !change(&mut session)? {
                return Ok(None);
            }
            if !matches!(redo, Redo::Board(_) | Redo::Previews) {
                pairs = session.pairs().unwrap_or_else(|error| vec![Err(error)]).into();
            }
            match &redo {
                Redo::Board(index) => object = *index,
                _ if pairs.len() == 1 => briefs = [].into(),
                _ => briefs = session.briefs(&pairs, jiff::Timestamp::now()).into(),
            }
            if let Redo::Opening(wanted) = &redo {
                let is_first = |it: &Result<Brief, ReadError>| match (it, wanted) {
                    (Ok(Brief { target, .. }), Some((ty, name))) => {
                        target.root == *ty && target.name == *name
                    }
                    (brief, _) => brief.as_ref().is_ok_and(|it| it.outcome != Outcome::Applied),
                };
                object = briefs.iter().position(is_first).unwrap_or(0);
            }
            object = object.min(pairs.len() - 1);
            let board = pairs[object].clone().map(|pair| Board::new(&session, pair));
            let texts =
                board.as_ref().map(|it| it.lay_out(&session, look, width)).unwrap_or_default();
            Ok(Some(Box::new(Worked { redo, session, pairs, briefs, object, board, texts })))
        });
        self.take_work()
    }

    pub(super) fn take_work(&mut self) -> Effect {
        let mut worked = match self.work.take() {
            None => return Effect::None,
            Some(Err(complaint)) => return Effect::Say(complaint),
            // An earlier complaint about a file no longer holds.
            Some(Ok(None)) => return Effect::Unsay,
            Some(Ok(Some(worked))) => worked,
        };
        if matches!(worked.redo, Redo::Step | Redo::Opening(_)) || worked.object != self.object {
            self.cursors[Pane::Result as usize].selected = usize::MAX;
        }
        if !matches!(worked.redo, Redo::Board(_)) {
            self.asked.clear();
            self.verdicts.clear();
        }
        if std::mem::take(&mut self.is_blank) {
            self.table.jump(worked.object);
        }
        self.is_edited |= matches!(worked.redo, Redo::Texts(Side::Change(_)));
        self.keeping_line(|screen| {
            screen.object = worked.object;
            std::mem::swap(&mut screen.session, &mut worked.session);
            std::mem::swap(&mut screen.pairs, &mut worked.pairs);
            std::mem::swap(&mut screen.briefs, &mut worked.briefs);
            std::mem::swap(&mut screen.board, &mut worked.board);
            std::mem::swap(&mut screen.texts, &mut worked.texts);
        });
        self.table.shift(0, self.pairs.len());
        let effect =
            if matches!(worked.redo, Redo::Texts(_)) { Effect::Unsay } else { Effect::None };
        task::discard(self.size(), worked);
        effect
    }
}
