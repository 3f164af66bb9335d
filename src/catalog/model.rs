//! Models: a name and a shape.

use super::{Shape, Status, own_id};
use crate::text::columns::data_before;
use crate::text::records::{Record, Records};
use std::sync::{Arc, LazyLock};

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub id: String,
    pub name: String,
    pub family: String,
    pub shape: Shape,
    /// The id of the catalog model whose runs stand for this one: the first with the same shape.
    pub twin: String,
    pub status: Status,
}

impl Model {
    pub fn all() -> &'static [Arc<Self>] {
        static ALL: LazyLock<Vec<Arc<Model>>> = LazyLock::new(|| {
            let table = Records::shipped(data_before!("models.csv", "source"));
            let mut models = Vec::new();
            for model in table.iter().filter_map(Model::read) {
                models.push(Arc::new(model.twinned(&models)));
            }
            models
        });
        &ALL
    }

    /// Looks among the catalog's models and the user's `own`.
    pub fn find(id: &str, own: &[Arc<Self>]) -> Option<Arc<Self>> {
        Self::all().iter().chain(own).find(|model| model.id.eq_ignore_ascii_case(id)).cloned()
    }

    /// A user's model. Going through its text checks the shape against the limits of a link.
    pub fn own(name: &str, shape: &Shape) -> Result<Self, String> {
        let text = shape.to_text();
        Self::own_with_id(own_id(name, &text), name, &text)
    }

    pub fn own_with_id(id: String, name: &str, shape: &str) -> Result<Self, String> {
        let model = Self {
            twin: id.clone(),
            id,
            name: name.into(),
            family: "Yours".into(),
            shape: Shape::from_text(shape)?,
            status: Status::Yours,
        };
        Ok(model.twinned(Self::all()))
    }

    pub fn is_own(&self) -> bool {
        self.status == Status::Yours
    }

    fn twinned(mut self, catalog: &[Arc<Self>]) -> Self {
        if let Some(twin) = catalog.iter().find(|model| same_layers(&model.shape, &self.shape)) {
            self.twin = twin.id.clone();
        }
        self
    }

    fn read(row: Record) -> Option<Self> {
        Some(Self {
            id: row.text("id").into(),
            name: row.text("name").into(),
            family: row.text("family").into(),
            shape: Shape::from_text(row.text("shape")).ok()?,
            twin: row.text("id").into(),
            status: Status::read(row.text("status")),
        })
    }
}

/// Whether two shapes do the same work, allowing for the small tensors that readers count
/// differently.
fn same_layers(a: &Shape, b: &Shape) -> bool {
    let near = |a: f64, b: f64| (a / b - 1.0).abs() < 0.002;
    let cache = |shape: &Shape| shape.cache(65_536.0, super::KvFormat::F16, 0.0).0;
    (a.blocks, a.hidden, a.experts.count) == (b.blocks, b.hidden, b.experts.count)
        && near(a.total_parameters(), b.total_parameters())
        && near(a.active_parameters(), b.active_parameters())
        && near(cache(a), cache(b))
}
