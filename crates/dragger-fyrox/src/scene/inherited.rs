//! Fyrox saves only the values of an instance that are marked as changed from its prefab.

use fyrox::core::reflect::Reflect;

/// Runs `edit`, and keeps it from marking the inheritable `field` as changed from its prefab.
pub fn quietly<T: Reflect, R>(object: &mut T, field: &str, edit: impl FnOnce(&mut T) -> R) -> R {
    let mut modified = true;
    object.field(field, &mut |field| {
        if let Some(field) = field {
            field.as_inheritable_variable(&mut |variable| {
                modified = variable.is_none_or(|variable| variable.is_modified())
            });
        }
    });
    let result = edit(object);
    object.field_mut(field, &mut |field| {
        if let Some(field) = field.filter(|_| !modified) {
            field.as_inheritable_variable_mut(&mut |variable| {
                variable.into_iter().for_each(|variable| variable.reset_modified_flag())
            });
        }
    });
    result
}
