# Pulso on Render, with its data in Astra DB. The providers read ASTRA_API_TOKEN, RENDER_API_KEY and
# RENDER_OWNER_ID. The state holds the token, the bundle and the admin key: keep it secret.

terraform {
  required_version = ">= 1.5"
  required_providers {
    astra  = { source = "datastax/astra", version = "~> 2.2" }
    http   = { source = "hashicorp/http", version = "~> 3.4" }
    random = { source = "hashicorp/random", version = "~> 3.6" }
    render = { source = "render-oss/render", version = "~> 1.3" }
  }
}

variable "image" {
  description = "Pulso's image without a tag, such as ghcr.io/OWNER/pulso"
  type        = string
}

variable "astra_region" {
  description = "A region of Google Cloud that your Astra plan allows"
  type        = string
  default     = "us-east1"
}

variable "render_region" {
  description = "The nearest one to astra_region"
  type        = string
  default     = "virginia"
}

variable "render_plan" {
  description = "The provider offers paid plans only; render.yaml uses the free one"
  type        = string
  default     = "starter"
}

resource "astra_database" "pulso" {
  name           = "pulso"
  keyspace       = "clima"
  cloud_provider = "gcp"
  regions        = [var.astra_region]
}

locals {
  organization = "drn:astra:org:${astra_database.pulso.organization_id}"
  database     = "${local.organization}:db:${astra_database.pulso.id}"
}

# Pulso makes and alters its own tables, and drops none.
resource "astra_role" "pulso" {
  role_name   = "pulso"
  description = "Pulso's own tables"
  effect      = "allow"
  resources = concat([local.organization, local.database], flatten([
    for keyspace in [astra_database.pulso.keyspace, "system", "system_schema"] :
    ["${local.database}:keyspace:${keyspace}", "${local.database}:keyspace:${keyspace}:table:*"]
  ]))
  policy = [
    "db-cql", "db-keyspace-describe",
    "db-table-alter", "db-table-create", "db-table-describe", "db-table-modify", "db-table-select",
  ]
}

resource "astra_token" "pulso" {
  roles = [astra_role.pulso.role_id]
}

data "astra_secure_connect_bundle_url" "pulso" {
  database_id = astra_database.pulso.id
}

data "http" "bundle" {
  url = data.astra_secure_connect_bundle_url.pulso.secure_bundles[0].url

  lifecycle {
    postcondition {
      condition     = self.status_code == 200
      error_message = "Astra did not give the secure connect bundle."
    }
  }
}

resource "random_password" "admin_key" {
  length  = 40
  special = false
}

resource "render_web_service" "pulso" {
  name              = "pulso"
  plan              = var.render_plan
  region            = var.render_region
  health_check_path = "/health"
  runtime_source    = { image = { image_url = var.image, tag = "latest" } }

  env_vars = {
    PULSO_ADMIN_KEY         = { value = random_password.admin_key.result }
    PULSO_ASTRA_BUNDLE_FILE = { value = "/etc/secrets/bundle.base64" }
    PULSO_ASTRA_TOKEN       = { value = astra_token.pulso.token }
    PULSO_KEYSPACE          = { value = astra_database.pulso.keyspace }
  }
  secret_files = {
    "bundle.base64" = { content = data.http.bundle.response_body_base64 }
  }
}

output "url" {
  value = render_web_service.pulso.url
}

output "admin_key" {
  value     = random_password.admin_key.result
  sensitive = true
}
