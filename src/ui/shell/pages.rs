//! The nine pages, which keep their state from one comparison to the next.

use crate::ui::job::{CommunicationPage, HardwarePage, RanksPage, RunsPage};
use crate::ui::memory::MemoryPage;
use crate::ui::page::{Page, PageId};
use crate::ui::timeline::TimelinePage;
use crate::ui::{details::Details, kernels::KernelsPage, operators::OperatorsPage, summary::SummaryPage};

pub struct Pages {
    /// In the order of [`PageId::ALL`].
    all: [Box<dyn Page>; 9],
    pub details: Details,
}

impl Default for Pages {
    fn default() -> Self {
        let all: [Box<dyn Page>; 9] = [
            Box::<SummaryPage>::default(),
            Box::<OperatorsPage>::default(),
            Box::<TimelinePage>::default(),
            Box::<KernelsPage>::default(),
            Box::<MemoryPage>::default(),
            Box::<RanksPage>::default(),
            Box::<CommunicationPage>::default(),
            Box::<HardwarePage>::default(),
            Box::<RunsPage>::default(),
        ];
        Self { all, details: Details::default() }
    }
}

impl Pages {
    /// Lets go of what the pages out of view hold, which may be runs that are no longer compared.
    pub fn keep_only(&mut self, id: PageId) {
        let mut old = std::mem::take(self);
        std::mem::swap(&mut self.all[id as usize], &mut old.all[id as usize]);
    }
    pub fn get(&mut self, id: PageId) -> &mut dyn Page {
        &mut *self.all[id as usize]
    }
}
