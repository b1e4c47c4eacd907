//! Each question that the page can ask, with the type of its answer, and their form on the wire.

use crate::listing::Term;
use crate::state::{Job, Side};
use crate::update::{Share, Update};
use crate::views::{Family, FeatureSwitch, Grading, Imported, RuleEntry, Run, RunLine, Stage, TargetFigures};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Query: Clone + PartialEq + Into<Request> + 'static {
    type Answer: Serialize + DeserializeOwned + 'static;
    /// It may take many compilations or a download, so it must not stand in a keystroke's way.
    const SLOW: bool;
}

macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } -> $answer:ty, slow: $slow:literal;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Request { $($name($name),)* }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $name { $(pub $field: $type,)* }

            impl From<$name> for Request {
                fn from(query: $name) -> Self {
                    Self::$name(query)
                }
            }

            impl Query for $name {
                type Answer = $answer;
                const SLOW: bool = $slow;
            }
        )*
    };
}

queries! {
    Compare { job: Job, share: Share } -> Update, slow: false;
    /// For each of these functions, the cause of each hunk.
    Causes { job: Job, functions: Vec<u32> } -> Vec<Vec<String>>, slow: true;
    /// Assembly source, made right for both columns.
    Mend { job: Job } -> Result<String, String>, slow: true;
    /// What an instruction's mnemonic and packed operands mean.
    Describe { text: String } -> Vec<Term>, slow: false;
    Families {} -> Vec<Family>, slow: false;
    Features { cpu: String } -> Vec<FeatureSwitch>, slow: false;
    Rules {} -> Vec<RuleEntry>, slow: false;
    /// The source on each processor of one of the `Families`, or why it does not compile or assemble there.
    FamilyFigures { job: Job, family: u32 } -> Vec<Result<TargetFigures, String>>, slow: true;
    Pipeline { job: Job, side: Side, function: u32 } -> Result<Vec<Stage>, String>, slow: true;
    Simulate { job: Job, side: Side, function: u32 } -> Result<Run, String>, slow: true;
    RunTests { job: Job } -> Vec<RunLine>, slow: true;
    /// The source with its check lines regenerated.
    UpdateChecks { job: Job } -> Result<String, String>, slow: true;
    /// A column's whole text, as the command line prints it.
    FullListing { job: Job, side: Side } -> Result<String, String>, slow: true;
    Markdown { job: Job } -> Result<String, String>, slow: true;
    GradeAnswer { lesson: String, job: Job } -> Option<Grading>, slow: true;
    ImportFile { bytes: Vec<u8> } -> Result<Imported, String>, slow: true;
    ImportLink { link: String } -> Result<Imported, String>, slow: true;
    CompilerExplorerLink { job: Job } -> Option<String>, slow: true;
    /// Warms the compiler up, and says whether another round is worth while.
    Rehearse { round: u32 } -> bool, slow: true;
}

pub fn encode<T: Serialize>(message: &T) -> Vec<u8> {
    postcard::to_allocvec(message).expect("plain data serialises")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
