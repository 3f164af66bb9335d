//! Models: a name and a shape.

use super::data::read_shipped;
use super::{Address, Engine, Format, KvFormat, Shape, ShapeError, Status, own_id};
use crate::units::Bits;
use serde::Deserialize;
use std::sync::{Arc, LazyLock};

const LADDER: [&str; 12] = [
    "llama-3.2-1b",
    "qwen3-4b",
    "llama-3.1-8b",
    "qwen3-14b",
    "gpt-oss-20b",
    "qwen3.6-27b",
    "qwen3.6-35b-a3b",
    "llama-3.3-70b",
    "gpt-oss-120b",
    "qwen3-235b-a22b",
    "deepseek-v3",
    "kimi-k2",
];

const ANY: &str = "any";

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Model {
    pub id: String,
    pub name: String,
    pub shape: Shape,
    /// The id that its measured runs are filed under: the first catalog model's of the same shape.
    #[serde(skip)]
    pub shape_id: String,
    pub status: Status,
    #[serde(skip)]
    pub origin: Option<Arc<Origin>>,
}

/// What is known of the files that a user's model was read from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The engine that they are for, where their format does not say.
    pub engine: Option<Engine>,
    pub address: Option<Address>,
}

/// A model that was trained apart from another, but has its layers and so its speed.
#[derive(Deserialize)]
struct Checkpoint {
    id: String,
    name: String,
    shape_of: String,
    /// These three replace the shape's own, where they are given.
    context: Option<f64>,
    #[serde(rename = "type")]
    architecture: Option<String>,
    native_bits: Option<Bits>,
    status: Status,
}

impl Checkpoint {
    fn model(&self, known: &[Arc<Model>]) -> Option<Model> {
        let base = known.iter().find(|model| model.id == self.shape_of)?;
        let mut model =
            Model { id: self.id.clone(), name: self.name.clone(), ..Model::clone(base) };
        let shape = &mut model.shape;
        shape.context = self.context.unwrap_or(shape.context);
        shape.native_expert_bits = self.native_bits.unwrap_or(shape.native_expert_bits);
        shape
            .architecture
            .clone_from(self.architecture.as_ref().unwrap_or(&base.shape.architecture));
        if self.status == Status::Unverified {
            model.status = self.status;
        }
        Some(model)
    }
}

impl Model {
    /// Those with a shape of their own, then the checkpoints that share one.
    pub fn all() -> &'static [Arc<Self>] {
        static ALL: LazyLock<Vec<Arc<Model>>> = LazyLock::new(Model::read_all);
        &ALL
    }

    fn read_all() -> Vec<Arc<Self>> {
        let mut all: Vec<Arc<Self>> = Vec::new();
        for model in read_shipped!(Self, "models.csv") {
            all.push(model.with_shape_id(&all).into());
        }
        for checkpoint in read_shipped!(Checkpoint, "checkpoints.csv") {
            all.extend(checkpoint.model(&all).map(Arc::new));
        }
        all
    }

    /// A few well-known ones, from small to large.
    pub fn ladder() -> impl Iterator<Item = Arc<Self>> {
        LADDER.into_iter().filter_map(|id| Self::find(id, &[]))
    }

    /// Looks among the catalog's models and the user's `own`.
    pub fn find(id: &str, own: &[Arc<Self>]) -> Option<Arc<Self>> {
        Self::all().iter().chain(own).find(|model| model.id.eq_ignore_ascii_case(id)).cloned()
    }

    /// A user's model. Going through its text checks the shape against the limits of a link.
    pub fn own(name: &str, shape: &Shape) -> Result<Self, ShapeError> {
        let text = shape.to_string();
        Ok(Self::own_with_id(own_id(name, &text), name.into(), text.parse()?))
    }

    pub fn own_with_id(id: String, name: String, shape: Shape) -> Self {
        let shape_id = String::new();
        Self { id, name, shape, shape_id, status: Status::Yours, origin: None }
            .with_shape_id(Self::all())
    }

    /// A user's model under another name or origin, and so with another id.
    pub fn renamed(&self, name: &str, origin: Origin) -> Self {
        let address = origin.address.as_ref().map(Address::to_string).unwrap_or_default();
        let id = own_id(name, &format!("{}{address}", self.shape));
        let origin = (origin != Origin::default()).then(|| Arc::new(origin));
        Self { origin, ..Self::own_with_id(id, name.into(), self.shape.clone()) }
    }

    pub fn origin(&self) -> Origin {
        self.origin.as_deref().cloned().unwrap_or_default()
    }

    /// The format of the file that a user's model was read from, or of a ternary model's.
    pub fn own_format(&self) -> Option<&'static Format> {
        let file = self.shape.files.first().filter(|_| self.is_own());
        file.or(self.shape.ternary_file()).map(|file| file.format)
    }

    /// Stands for no model in What to buy, which then picks one. It has the default's shape.
    pub fn any() -> Arc<Self> {
        let usual = Self::find(super::DEFAULT_MODEL, &[]).unwrap_or_else(|| Self::all()[0].clone());
        Arc::new(Self { id: ANY.into(), name: "Any: pick for me".into(), ..Self::clone(&usual) })
    }

    pub fn is_any(&self) -> bool {
        self.id == ANY
    }

    pub fn is_own(&self) -> bool {
        self.status == Status::Yours
    }

    fn with_shape_id(self, known: &[Arc<Self>]) -> Self {
        let first = known.iter().find(|model| same_layers(&model.shape, &self.shape));
        Self { shape_id: first.map_or(&self.id, |model| &model.id).clone(), ..self }
    }
}

/// Whether two shapes do the same work, allowing for the small tensors that readers count
/// differently.
pub fn same_layers(a: &Shape, b: &Shape) -> bool {
    let near = |a: f64, b: f64| (a / b - 1.0).abs() < 0.002;
    let cache = |shape: &Shape| shape.cache(65_536.0, KvFormat::F16, 0.0).0;
    (a.blocks, a.hidden, a.experts.count) == (b.blocks, b.hidden, b.experts.count)
        && near(a.total_parameters(), b.total_parameters())
        && near(a.active_parameters(), b.active_parameters())
        && near(cache(a), cache(b))
}
