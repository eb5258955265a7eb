//! Makes [`Action`](super::Action) and [`Command`](super::Command) from the table's rows.

macro_rules! commands {
    ($(
        #[doc = $help:literal]
        $name:ident $(($($argument:ident: $type:ty),+))?: $listing:expr $(=> $run:path $(, ask $ask:path)?)?;
    )+) => {
        /// A command without its arguments, which is what a key is bound to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum Action { $(#[doc = $help] $name,)+ }

        /// Something that a user can do.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum Command {
            $(#[doc = $help] $name $(($($type),+))?,)+
            /// One whose arguments the user is to give, with the pointer or in a dialog.
            Ask(Action),
        }

        impl Action {
            /// Every action.
            pub const ALL: &'static [Self] = &[$(Self::$name),+];

            /// What it does, in a sentence.
            pub fn help(self) -> &'static str {
                match self { $(Self::$name => $help.trim_ascii(),)+ }
            }

            /// What its key does.
            pub fn command(self) -> Command {
                match self { $(Self::$name => commands!(@of_key $name $($($argument)+)?),)+ }
            }

            #[doc(hidden)]
            pub fn listing(self) -> Listing {
                match self { $(Self::$name => $listing,)+ }
            }
        }

        impl Command {
            /// The same without its arguments.
            pub fn action(&self) -> Action {
                match self {
                    $(Self::$name { .. } => Action::$name,)+
                    Self::Ask(action) => *action,
                }
            }

            /// Its name in a menu, with its arguments.
            pub fn label(&self) -> String {
                let mut label = self.action().label().to_owned();
                match self {
                    $(Self::$name $(($($argument),+))? => { $($(label += &format!(" {:?}", $argument);)+)? })+
                    Self::Ask(_) => {}
                }
                label
            }

            #[allow(unused_variables, reason = "the host reads the arguments of its own commands")]
            pub(super) fn call<Id: Key>(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
                match self {
                    $(Self::$name $(($($argument),+))? => commands!(@call (frame, level $($(, $argument)+)?) $($run)?),)+
                    $(Self::Ask(Action::$name) => commands!(@call (frame, level) $($($ask)?)?),)+
                }
            }
        }
    };
    (@of_key $name:ident) => { Command::$name };
    (@of_key $name:ident $($argument:ident)+) => { Command::Ask(Action::$name) };
    (@call $arguments:tt) => { Effect::LeftToHost };
    (@call ($($argument:ident),+) $function:path) => { Effect::from($function($($argument),+)) };
}

pub(super) use commands;
