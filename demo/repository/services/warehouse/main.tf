terraform {
  required_providers {
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}

resource "kubernetes_namespace_v1" "warehouse" {
  metadata {
    name = "warehouse"
  }
}

resource "kubernetes_config_map_v1" "limits" {
  metadata {
    name      = "limits"
    namespace = kubernetes_namespace_v1.warehouse.metadata[0].name
  }
  data = {
    queryQuota = "100"
  }
}
